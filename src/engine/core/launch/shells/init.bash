# The hook and the prompt stand in for each other. From bash 5.1 on the hook is a late element of an array, which an
# assignment to PROMPT_COMMAND leaves alone; should it go all the same, the prompt's mark counts on by itself.
unset PROMPT_COMMAND TERMCUE_INIT
export -n PS0 PS1 PS2
set +H
INPUTRC=/dev/null bind 'set enable-bracketed-paste on' 'set convert-meta off' 'set input-meta on' 'set output-meta on' 2>/dev/null
PS0= PS1='$ ' PS2='> '
__termcue_start='\e]133;C;;${__termcue_nonce-};${__termcue_count-}\a'
__termcue_begin='\[\e]133;A;;${__termcue_nonce-};\a\]'
__termcue_end='\[\e]133;B;$?;${__termcue_nonce-};$((__termcue_count+=__termcue_alone,__termcue_alone=1,__termcue_count))\a\]'
__termcue_done() {
  __termcue_mark $?
  __termcue_alone=0
  PS1=${PS1-}; PS1=${PS1//"$__termcue_begin"}; PS1=$__termcue_begin${PS1//"$__termcue_end"}$__termcue_end
  PS0=${PS0-}; PS0=${PS0//"$__termcue_start"}$__termcue_start
}
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
  PROMPT_COMMAND[99]='{ __termcue_done; } 2>/dev/null'
else
  PROMPT_COMMAND='{ __termcue_done; } 2>/dev/null'
fi
true
__termcue_done
