# Save as ~/.config/fish/conf.d/session-absorb.fish
function __session_absorb_complete
    set -l current (commandline -ct)
    set -l candidates (command session-absorb complete (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q candidates[1]
        set -l flag (string match -r -- '^--[^=]*=' "$current")
        printf '%s\n' "$flag"$candidates
    else
        __fish_complete_path "$current"
    end
end
for program in sa session-absorb
    complete -c $program -f -k -a '(__session_absorb_complete)'
end
