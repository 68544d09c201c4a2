#compdef sa session-absorb
# Add to ~/.zshrc, after compinit: source <(sa completion zsh)
_session_absorb() {
	local -a lines described
	lines=(${(f)"$(command session-absorb complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	described=("${(@)${(@)lines//:/\\:}/$'\t'/:}")
	if (($#lines)); then
		compset -P '--*='
		_describe -V session-absorb described -M 'm:{a-z}={A-Z}'
	else
		_files
	fi
}
if [[ $funcstack[1] == _sa || $funcstack[1] == _session-absorb ]]; then
	_session_absorb "$@"
else
	compdef _session_absorb sa session-absorb
fi
