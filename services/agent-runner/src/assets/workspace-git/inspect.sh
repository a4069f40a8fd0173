# Names all that the workspace holds and nothing else does, and changes nothing. The arguments are
# commits that are safe, with all their ancestors.
#
# In:  BLOOM_TARGET, a commit by which merged changes are known; BLOOM_GOING, the head of a branch
#      that would be deleted; BLOOM_SAVED, a snapshot of the files that stays in the repo;
#      BLOOM_TIDYING, where a finished task's workspace is being cleared. Any may be empty.
# Out: its facts go to descriptor 3, as they may be many. A newline in a path is written as \001.
. "${0%/*}/common.sh"
exec 4>&3

MOST=3000
MOST_FILES=1000000

# A finished task's workspace usually has one branch, at a commit that the repo has, and no other history.
is_plain=
if [ -n "$BLOOM_TIDYING" ] && is_as_cut && [ "$tip" = "$1" ] && repo_has "$tip"; then
  is_plain=yes
elif ! intact; then
  report holds 'files, and a git directory that cannot be read'
  exit
fi

export GIT_OPTIONAL_LOCKS=0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
: >"$scratch/files"

lines() { tr '\0\n' '\n\001'; }
# Puts the argument before each line of stdin.
label() { LABEL=$1 awk '{ print ENVIRON["LABEL"] $0 }'; }

# A squash leaves no trace of the commits: their change is either in the target's tree, or was
# there in one commit and has been edited since.
squashed() {
  [ -n "$BLOOM_TARGET" ] && fork=$(git merge-base "$BLOOM_TARGET" "$1") || return 1
  change=$(git diff-tree -p --binary "$fork" "$1" | git patch-id --stable | cut -d' ' -f1)
  [ -n "$change" ] || return 1
  tree=$(git merge-tree --write-tree "$BLOOM_TARGET" "$1") &&
    [ "$tree" = "$(resolve "$BLOOM_TARGET^{tree}")" ] && return
  git rev-list --no-merges -n $MOST "$fork..$BLOOM_TARGET" | git diff-tree --stdin -p --binary |
    git patch-id --stable | grep -q "^$change "
}

# Takes what goes before each commit's name, and the revisions on stdin.
report_commits() {
  git log --stdin --no-show-signature --format='%h %s' >"$scratch/commits"
  older=$(($(wc -l <"$scratch/commits") - MOST))
  head -n $MOST "$scratch/commits" | label "commit $1" >&4
  [ $older -le 0 ] || report commit "$1and $older older ones"
}

inspect_commits() {
  lost=$(printf '%s\n' "$1" $safe | git rev-list --stdin -n 1)
  if [ -z "$lost" ] || squashed "$1"; then return; fi
  printf '%s\n' "$1" $safe | report_commits ''
}

# Commits left behind on a detached HEAD, as by `git submodule update`, are known only to the reflog.
left_behind() {
  git log --walk-reflogs --format=%gs HEAD -- 2>/dev/null |
    sed -n 's/^checkout: moving from \([0-9a-f]\{40,64\}\) to .*/\1/p' | sort -u
}

report_stashes() {
  for stash in $(git stash list --format='%H %gs'); do
    report stash "${stash%% *} $1${stash#* }"
  done
}

# Takes its name, its git directory and a commit that is safe. So is any that was fetched, or pushed.
inspect_submodule_history() (
  export GIT_DIR="$2"
  GIT_DIR=$(git rev-parse --absolute-git-dir)
  own=$(resolve HEAD && left_behind && git for-each-ref --format='%(objectname)' refs/heads)
  [ -n "$own" ] || exit 0
  {
    printf '%s\n' "$own"
    git for-each-ref --format='^%(objectname)' refs/remotes
    [ -z "${3:-}" ] || resolve "$3^{commit}" | label ^
    cat "$GIT_DIR/shallow" "$GIT_DIR/FETCH_HEAD" 2>/dev/null | cut -f 1 | label ^
  } | report_commits "$1: "
  report_stashes "$1: "
)

# What a build fetches again is nobody's work.
dependencies=$(grep -v '^#' "$never_committed" | tr -d /)

but_dependencies() {
  NAMES=$dependencies awk -F / '
    BEGIN { split(ENVIRON["NAMES"], names, "\n"); for (n in names) skipped[names[n]] }
    { for (n = 1; n <= NF; n++) if ($n in skipped) next; print }'
}

# Prints the files in a folder, but for dependencies; and the folder itself if some cannot be seen.
files_in() {
  folder=$(printf './%s' "${1%/}" | tr '\001' '\n')
  set -- -name '' $(printf -- '-o\n-name\n%s\n' $dependencies)
  { find "$folder" \( "$@" \) -prune -o ! -type d -print0 || printf '%s/\0' "$folder"; } |
    lines | cut -c 3-
}

# Git names an ignored folder, or a nested repo, without looking into it.
with_folders_opened() {
  while read -r entry; do
    case $entry in
    */) printf '%s\n' "$inner" | grep -qxF -- "$prefix${entry%/}" || files_in "$entry" ;;
    *) printf '%s\n' "$entry" ;;
    esac
  done
}

# Makes a copy of the index the one in use, with no file that `git status` is told to pass over.
use_unmarked_index() {
  # The pipes below would hide a failure, and a damaged index would pass for a clean folder.
  git ls-files -v --stage -z >"$scratch/staged"
  lines <"$scratch/staged" >"$scratch/listed"
  index=.git/index
  [ -d .git ] || index=$(git rev-parse --git-path index)
  export GIT_INDEX_FILE="$scratch/index"
  rm -f "$GIT_INDEX_FILE"
  [ -f "$index" ] || return 0
  cp -p "$index" "$GIT_INDEX_FILE"
  sed -n 's/^[a-zS] [0-7]* [0-9a-f]* ..//p' "$scratch/listed" | while read -r file; do
    # One that a sparse checkout leaves out has not been deleted.
    if [ -e "./$file" ] || [ -L "./$file" ]; then printf '%s\n' "$file"; fi
  done | tr '\n' '\0' >"$scratch/marked"
  [ -s "$scratch/marked" ] || return 0
  for mark in --no-assume-unchanged --no-skip-worktree; do
    git -c core.ignoreStat=false -c core.splitIndex=false update-index $mark -z --stdin <"$scratch/marked"
  done
}

# Takes the folder of a checkout, with its last `/`, or nothing for the workspace itself.
inspect_files() (
  prefix=$1
  cd "./$prefix"
  export GIT_DIR="$PWD/.git" GIT_WORK_TREE="$PWD"
  unset GIT_INDEX_FILE
  use_unmarked_index
  git status --porcelain -z --no-renames --untracked-files=all --ignored=matching \
    --ignore-submodules=dirty >"$scratch/status"
  lines <"$scratch/status" >"$scratch/changes"
  {
    sed -n '/^[?!]/!s/^...//p' "$scratch/changes" | label "edited $prefix"
    sed -n 's/^?? //p' "$scratch/changes" | with_folders_opened | label "untracked $prefix"
    sed -n 's/^!! //p' "$scratch/changes" | but_dependencies | with_folders_opened |
      label "ignored $prefix"
  } >>"$scratch/files"
  [ -n "$prefix" ] || [ -z "$BLOOM_SAVED" ] || report_saved

  for module in $(sed -n 's/^. 160000 [0-9a-f]* ..//p' "$scratch/listed" | sort -u); do
    if [ -e "./$module/.git" ]; then
      # The gate has seen to it that a done task's pins can be fetched.
      pin=$([ -z "$BLOOM_TIDYING" ] || resolve "HEAD:$module")
      inspect_submodule_history "$prefix$module" "$PWD/$module/.git" "$pin"
      inspect_files "$prefix$module/"
    elif [ -d "./$module" ]; then
      files_in "$module" | label "untracked $prefix" >>"$scratch/files"
    fi
  done
)

# The changes that the snapshot holds. It has no version that is only staged.
report_saved() (
  export GIT_INDEX_FILE="$scratch/saved"
  git read-tree "$BLOOM_SAVED"
  git update-index -q --refresh >/dev/null || :
  git diff-files --name-only -z >"$scratch/unsaved"
  git ls-files --others --exclude-standard -z >>"$scratch/unsaved"
  sed -n 's/^[^ ?!][^ ] //p' "$scratch/changes" | tr '\n' '\0' >>"$scratch/unsaved"
  grep -v '^!!' "$scratch/changes" | cut -c 4- | without "$(lines <"$scratch/unsaved")" |
    label 'saved ' >&4
)

inspect_history() {
  safe=$(printf '%s\n' "$@" | GIT_OBJECT_DIRECTORY=$BLOOM_OBJECTS git cat-file --batch-check |
    sed -nE 's/^([0-9a-f]+) (commit|tag) .*/^\1/p')
  [ -z "$(resolve HEAD)" ] || inspect_commits HEAD
  [ -z "$BLOOM_GOING" ] || inspect_commits "$BLOOM_GOING"
  for name in $(git for-each-ref --format='%(refname)' refs/heads); do
    # What HEAD holds has been judged with it, such as the copy of the target's branch.
    holds HEAD "$name" || inspect_commits "$name"
  done
  # The repo's own tags were copied in, and a person may have looked at any of its commits.
  for name in $(git for-each-ref --format='%(refname)' refs/tags) $(left_behind); do
    commit=$(resolve "$name^{commit}")
    [ -z "$commit" ] || repo_has "$commit" || holds HEAD "$commit" || inspect_commits "$commit"
  done
  report_stashes ''
  if merging || rebasing; then report holds 'a merge or rebase under way'; fi
}

[ -n "$is_plain" ] || inspect_history "$@"

inner=$(inner_worktrees)
inspect_files ''
for worktree in $inner; do
  inspect_commits "$(git_in "$worktree" rev-parse HEAD)"
  inspect_files "$worktree/"
done
# Git keeps a submodule's history here, also once its folder has gone.
for head in $(find .git/modules -name HEAD ! -path '*/logs/*' ! -path '*/refs/*' 2>/dev/null || :); do
  module=${head%/HEAD}
  inspect_submodule_history "$(printf '%s' "${module#.git/modules/}" | sed 's|/modules/|/|g')" "$module"
done

head -n $MOST_FILES "$scratch/files" >&4
unnamed=$(($(wc -l <"$scratch/files") - MOST_FILES))
[ $unnamed -le 0 ] || report holds "$unnamed more files, beyond the $MOST_FILES that can be named"
setup_made | label 'made ' >&4

if [ -n "$BLOOM_TIDYING" ]; then
  if grep -q '^ignored ' "$scratch/files"; then ignored_source | label 'source ' >&4; fi
  exit
fi
# Git directories that a turn's end has set aside.
for aside in $(find .git -maxdepth 1 -name 'nested.*'); do
  [ -z "$(git --git-dir="$aside/git" rev-list --all -1 2>/dev/null)" ] ||
    report holds "the history of a nested repo, in $aside"
done
[ ! -e .git/damaged/git ] || report holds 'an earlier git directory, in .git/damaged'
