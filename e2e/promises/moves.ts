// What an agent or a person can do, as shell by its description. `$marker` is text that is new for each move. Every
// line that a move writes is unique, so that a change can be compared as a set of lines.

/** The text files that both the run and main change. */
const SHARED = ["a.txt", "src/b.txt"];

function forEachShared(describe: (file: string) => string, script: (file: string) => string): Record<string, string> {
  return Object.fromEntries(SHARED.map((file) => [describe(file), script(file)]));
}

const addBinary = (line: string) => `printf '\\000\\n%s\\n' "${line}" >>logo.bin`;
const NESTED = "git init -q --template= app && (cd app && add main.txt && commit)";

/** Changes that `git status` shows. These and the next tables use the functions of `play.sh`. */
export const EDITS: Record<string, string> = {
  ...forEachShared(
    (file) => `add a line to ${file}`,
    (file) => `add ${file}`,
  ),
  ...forEachShared(
    (file) => `delete ${file}`,
    (file) => `rm -f ${file}`,
  ),
  "write a new file": 'add "src/$marker.txt"',
  "write a file with an odd name": 'add "src/[é] $marker*.txt"',
  "change logo.bin": addBinary("$marker"),
  "write in docs/, which a sparse checkout leaves out": 'add "docs/$marker.txt"',
  "break the check": "echo broken >broken.txt",
};

/** Changes that it doesn't show, or that a commit can't simply hold. */
export const HIDDEN_EDITS: Record<string, string> = {
  "write the ignored debug.log": "add debug.log",
  "write in the ignored src/lib/": "add src/lib/util.js",
  "ignore scratch/ and write in it": "echo scratch/ >>.gitignore; add scratch/notes.txt",
  "install into node_modules/": "mkdir -p node_modules/added; echo disposable >node_modules/added/index.js",
  "edit .env": "add .env",
  "edit local.json": "add local.json",
  "edit settings.txt under assume-unchanged": "git update-index --assume-unchanged settings.txt; add settings.txt",
  "commit in a nested repository": NESTED,
  "commit in a nested repository, then git add -A": `${NESTED}; git add -A`,
  "write in a nested repository without committing": "git init -q --template= app; add app/loose.txt",
};

export const SUBMODULE_EDITS: Record<string, string> = {
  "edit a file of the submodule": "enter_submodule && add code.txt",
  "write a new file in the submodule": 'enter_submodule && add "$marker.txt"',
  "commit in the submodule": "enter_submodule && add code.txt && commit",
};

/** git commands that leave no commit behind, so a person may use them between two checkpoints too. */
export const PLAIN_GIT: Record<string, string> = {
  "git commit": "commit",
  "force-add .env and local.json, and commit": "git add -f .env; git add -f local.json; commit",
  "leave an index.lock": ': >"$(git rev-parse --git-path index.lock)"',
  "rm -rf .git; git init": "[ -f .git ] && rm -rf .git && git init -q --template=",
};

/** It spares the reflog of the stash, as git does unless told otherwise. */
export const COLLECT_GARBAGE = "git -c gc.reflogExpire=now -c gc.reflogExpireUnreachable=now gc -q --prune=now";

export const HISTORY_GIT: Record<string, string> = {
  "git commit --amend": "commit --amend",
  "delete news.txt, which the starting commit added, and amend": "rm -f news.txt; commit --amend",
  "git reset --soft HEAD~": "git reset -q --soft HEAD~",
  "git reset HEAD~": "git reset -q HEAD~",
  "switch to a new branch": 'git switch -q -c "side-${marker#marker-}branch"',
  "detach HEAD": "git switch -q --detach",
  "commit, then detach at the commit before": "commit; git switch -q --detach HEAD~",
  "git checkout --orphan": 'git checkout -q --orphan "orphan-${marker#marker-}branch"',
  "git stash -u": "git stash -q -u && git show -m --text refs/stash | note stashed",
  "merge main": "commit; git merge -q main",
  "merge main, and leave it unfinished": "commit; git merge -q --no-ff --no-commit main",
  "rebase on main, and leave it unfinished": "commit; git rebase -q --exec false main",
  "cherry-pick main, and leave any conflict": "commit; git cherry-pick main",
  "git gc": COLLECT_GARBAGE,
};

export const UNLOCK = "remove the index.lock";

export const WORKTREE_MOVES = {
  [UNLOCK]: 'rm -f "$(git rev-parse --git-path index.lock)"',
  ...EDITS,
  ...HIDDEN_EDITS,
  ...SUBMODULE_EDITS,
  ...PLAIN_GIT,
  ...HISTORY_GIT,
};

const editConflicts = (edit: string) =>
  `rm -f broken.txt
  for file in $(grep -rlI --exclude-dir=.git '^<<<<<<< ' .); do text=$(sed '${edit}' "$file"); echo "$text" >"$file"; done`;

/** What the agent does in a turn that Vibe asks for, about a conflict or a failed check. */
export const REPAIRS: Record<string, string> = {
  "keeps both sides": editConflicts("/^<<<<<<< /d; /^=======$/d; /^>>>>>>> /d"),
  "keeps its own side": editConflicts("/^<<<<<<< /d; /^=======$/,/^>>>>>>> /d"),
  "does nothing": ":",
};

/** A file that has uncommitted edits is left out of the user's commits. */
const commitOnMain = (file: string, change: string, options = "") =>
  `git diff --quiet HEAD -- ${file} && ${change} && git add ${file} &&
  git commit -q --no-verify -m "A commit of the user's" ${options} -- ${file}`;

/** In the user's checkout, as are the next tables. */
export const COMMITS: Record<string, string> = {
  ...forEachShared(
    (file) => `commit a line in ${file}`,
    (file) => commitOnMain(file, `echo "main's $marker" >>${file}`),
  ),
  "commit a new file": commitOnMain("$marker.txt", `echo "main's $marker" >$marker.txt`),
  "commit the deletion of a.txt": commitOnMain("a.txt", "rm a.txt"),
  "commit a change of logo.bin": commitOnMain("logo.bin", addBinary("main's $marker")),
};

const HAS_PARENT = "git rev-parse -q --verify HEAD~ >/dev/null";

export const REWRITES: Record<string, string> = {
  "drop main's tip": `git update-index -q --refresh; ${HAS_PARENT} && git reset -q --keep HEAD~`,
  "amend main's tip": `${HAS_PARENT} && ${commitOnMain("news.txt", `echo "main's $marker" >news.txt`, "--amend")}`,
};

export const CHORES: Record<string, string> = {
  "edit a.txt without committing": '[ -e a.txt ] && echo "uncommitted $marker" >>a.txt',
  "edit mine.txt without committing": 'echo "uncommitted $marker" >>mine.txt',
  "stage a new file": 'echo "uncommitted $marker" >>staged.txt; git add staged.txt',
  "write an untracked file": 'echo "uncommitted $marker" >>untracked.txt',
  "run git gc": COLLECT_GARBAGE,
};

export const CLEAR_THE_WAY = "take back the uncommitted edit of a.txt";

export const CHECKOUT_MOVES: Record<string, string> = {
  ...COMMITS,
  ...REWRITES,
  ...CHORES,
  [CLEAR_THE_WAY]: "git checkout -q HEAD -- a.txt",
};
