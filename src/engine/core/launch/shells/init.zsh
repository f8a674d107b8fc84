if [[ -n $TERMCUE_ZDOTDIR ]]; then ZDOTDIR=$TERMCUE_ZDOTDIR; else unset ZDOTDIR; fi
unset TERMCUE_INIT TERMCUE_ZDOTDIR
unsetopt bang_hist prompt_sp prompt_cr beep
setopt interactive_comments
bindkey -e
typeset +x PS1='$ ' PS2='> ' RPS1=
__termcue_begin=$'%{\e]133;A;;@NONCE@;\a%}'
__termcue_end=$'%{\e]133;B;;@NONCE@;\a%}'
__termcue_done() {
  __termcue_mark $?
  PS1=${PS1//"$__termcue_begin"}
  PS1=$__termcue_begin${PS1//"$__termcue_end"}$__termcue_end
} 2>/dev/null
__termcue_start() { builtin printf '\e]133;C;;%s;%s\a' "$__termcue_nonce" "$__termcue_count" >/dev/tty } 2>/dev/null
precmd_functions+=(__termcue_done)
preexec_functions+=(__termcue_start)
