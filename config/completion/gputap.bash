# Completion for gputap in bash. It reads the command's own help, so it is never out of date.
# shellcheck shell=bash

_gputap_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_gputap() {
  local program=${1/#\~/$HOME} previous=$3 help value word
  COMPREPLY=()
  if [ "$COMP_CWORD" = 1 ]; then
    _gputap_offer -W "$("$program" --help | sed -n 's/^  \([a-z]*\)  *[a-z].*/\1/; T; /^gputap$/!p')"
    return
  fi
  if [ "$previous" = -- ] && [ "${COMP_WORDS[1]}" = run ]; then
    _gputap_offer -c
    return
  fi
  for word in "${COMP_WORDS[@]:2:COMP_CWORD-2}"; do
    [ "$word" = -- ] && return
  done
  help=$("$program" help "${COMP_WORDS[1]}" 2>/dev/null) || return
  value=$(awk -v flag="$previous" '/^ +-/ { if ($1 == flag) print $2; else if ($2 == flag) print $3 }' <<<"$help")
  if [[ $2 == -* ]]; then
    _gputap_offer -W "$(grep -oE '^ +(-., )?--[a-z-]+' <<<"$help" | grep -oE -- '--.*')"
  elif [[ $value == *'|'* ]]; then
    _gputap_offer -W "$(tr '|' '\n' <<<"$value" | grep -x '[a-z0-9]*')"
  elif [ "$COMP_CWORD" = 2 ]; then
    _gputap_offer -W "$(sed -n '1s/^Usage: gputap [a-z]* \([a-z]*|[a-z|]*\).*/\1/p' <<<"$help" | tr '|' ' ')"
  fi
}

complete -o default -F _gputap gputap
