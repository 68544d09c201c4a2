# Add to ~/.bashrc: source <(sa completion bash)
_session_absorb() {
	local candidate
	COMPREPLY=()
	while IFS=$'\t' read -r candidate _; do
		COMPREPLY+=("$candidate")
	done < <(command session-absorb complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _session_absorb sa session-absorb
