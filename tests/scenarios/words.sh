# shellcheck shell=bash
# The words of a scenario. It runs in an empty folder with its files, and stops at the first command that fails.
unset BASH_ENV
set -eE
trap 'echo "line ${BASH_LINENO[0]/#0/$LINENO}: $(cat "$OUT.err" "$OUT" 2>/dev/null | head -c 400)" >&2' ERR
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=check GIT_{AUTHOR,COMMITTER}_EMAIL=check@example.com

# exits N COMMAND...: it ends with that status. The next three words look at what it printed.
exits() {
  local status=0
  "${@:2}" >"$OUT" 2>"$OUT.err" || status=$?
  [[ $status == "$1" ]] || { echo "exit $status, not $1" >&2 && false; }
}
says() { for word; do grep -qiF -- "$word" "$OUT" "$OUT.err" || { echo "no '$word'" >&2 && false; }; done; }
lacks() { for word; do ! grep -qiF -- "$word" "$OUT" "$OUT.err" || { echo "has '$word'" >&2 && false; }; done; }
# holds EXPRESSION: Python, over the JSON `j`. For a dump, `at(prefab, path)` is that entity's components.
holds() {
  python3 -c 'import json, sys
j = json.load(open(sys.argv[1], encoding="utf-8"))
at = lambda prefab, path="/": next(e["components"] for e in j["prefabs"][prefab]["entities"] if e["path"] == path)
sys.exit(None if eval(f"({sys.argv[2]})") else f"false: {sys.argv[2]}")' "$OUT" "$1"
}
commit() { { [[ -d .git ]] || git init -q -b main; } && git add -A && git commit -qm "$1"; }
copy_schema() { mkdir -p "${1:-schemas}" && cat "$SCHEMA" >"${1:-schemas}/types.yaml"; }
