# Marks the end of a command, in bash and zsh. The directory is percent-encoded where it would end the mark.
__termcue_nonce=@NONCE@ __termcue_count=0
__termcue_mark() {
  local dir=${PWD-}
  dir=${dir//\%/%25}; dir=${dir//$'\a'/%07}; dir=${dir//$'\030'/%18}
  dir=${dir//$'\032'/%1A}; dir=${dir//$'\e'/%1B}
  __termcue_count=$((__termcue_count + 1))
  builtin printf '\e]133;D;%s;%s;%s;%s\a' "$1" "$__termcue_nonce" "$__termcue_count" "$dir" >/dev/tty
}
