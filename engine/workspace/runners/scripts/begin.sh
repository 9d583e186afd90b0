# Makes an empty clone. Prints the commits that need not be sent.
chmod -R u+rwX "$clone" 2>/dev/null
rm -rf "$clone" "$own"
mkdir -p "$clone" "$store/pack" "$store/sent" && own_git init --quiet --template= $format && mkdir "$own/info" || exit
printf '%s\n' "$store" ${borrowed:+"$borrowed"} >"$own/objects/info/alternates"
[ -z "$shallow" ] || printf '%s' "$shallow" >"$own/shallow"
touch "$own/VIBE_GENERATED" "$own/VIBE_EDITED" "$own/VIBE_SETTLED" "$own/VIBE_SENT"
printf '%s\n' "$excludes" >"$own/info/exclude"
printf '%s\n' "$config" >"$own/VIBE_CONFIG"
echo "$commit" >"$own/VIBE_FIRST" || exit
ls -t "$store/sent" | head -n 50 | own_git cat-file --batch-check='%(objectname)'
