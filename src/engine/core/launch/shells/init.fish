# The mark comes straight after a command, ahead of what fish draws to tidy the line; or else before the prompt.
set -g fish_greeting
set -g fish_autosuggestion_enabled 0
set -g __termcue_count 0
function __termcue_done --on-event fish_postexec --on-event fish_cancel
  set -l code $status
  if set -q __termcue_failed; set -e __termcue_failed; set code 1; end
  set -l dir (string replace -a % %25 -- $PWD | string replace -a \a %07 | string replace -a \e %1B | string collect)
  set -g __termcue_count (math $__termcue_count + 1)
  printf '\e]133;D;%s;@NONCE@;%s;%s\a' $code $__termcue_count $dir >/dev/tty
end
# fish would keep a line with a syntax error for a person to mend.
function __termcue_refused --on-event fish_posterror; set -g __termcue_failed; commandline -f cancel-commandline; end
function __termcue_ran --on-event fish_postexec; set -g __termcue_marked; end
function __termcue_prompt --on-event fish_prompt
  if set -q __termcue_marked; set -e __termcue_marked; else; true; __termcue_done; end
end
function __termcue_start --on-event fish_preexec; printf '\e]133;C;;@NONCE@;%s\a' $__termcue_count >/dev/tty; end
function fish_prompt; printf '\e]133;A;;@NONCE@;\a$ \e]133;B;;@NONCE@;\a'; end
