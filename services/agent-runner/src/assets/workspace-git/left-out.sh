# Read by common.sh. What lies in a workspace and stays out of Bloom's commits.

# `<id> <path>` for each file that `setup` made, edited or deleted, with the id from `identify`.
setup_record=.git/bloom-setup-made
never_committed=${0%/*}/ignored

# Puts before each path on stdin the hash of its content, or `link`, or `none`.
identify() (
  files=$(mktemp)
  trap 'rm -f "$files"' EXIT
  while read -r path; do
    if [ -L "./$path" ]; then
      printf 'link %s\n' "$path"
    elif [ -f "./$path" ] && [ -r "./$path" ]; then
      printf '%s\n' "$path" >>"$files"
    else
      printf 'none %s\n' "$path"
    fi
  done
  sed 's|^|./|' "$files" | git hash-object --no-filters --stdin-paths | paste -d ' ' - "$files"
)

# Keeps those of the paths on stdin that are still as `setup` left them.
as_setup_left() {
  [ -s $setup_record ] || return 0
  awk 'NR == FNR { sub(/^[^ ]* /, ""); made[$0]; next } $0 in made' $setup_record - | identify |
    awk 'NR == FNR { left[$0]; next } $0 in left { sub(/^[^ ]* /, ""); print }' $setup_record -
}

setup_made() {
  [ ! -s $setup_record ] || cut -d ' ' -f 2- $setup_record | sort -u | as_setup_left
}

# Drops from the paths on stdin those in the argument.
without() {
  { printf '%s\n\n' "$1" && cat; } |
    awk '$0 == "" { rest = 1; next } !rest { listed[$0]; next } !($0 in listed)'
}

but_what_setup_made() {
  found=$(cat)
  printf '%s\n' "$found" | without "$(printf '%s\n' "$found" | as_setup_left)"
}

# In the index, puts each path on stdin back as the given commit has it, or takes it out.
unstage() {
  listed=$(cat)
  [ -n "$listed" ] || return 0
  { printf '%s\n\n' "$listed" && paths ls-tree -r "$1"; } |
    awk -v none="$(printf '%s' "$BLOOM_BASE" | tr '0-9a-f' 0)" '
      !tree && $0 == "" { tree = 1; next }
      !tree { wanted[$0]; print "0 " none "\t" $0; next }
      substr($0, index($0, "\t") + 1) in wanted' |
    tr '\n' '\0' | git update-index -z --index-info
}

# Stages all the files, into any index, but for those that Bloom never commits.
stage_all() {
  staged=0
  git add --all "$@" || staged=$?
  if [ -n "$BLOOM_COPIED" ] || [ -e "$BLOOM_ATTACHMENTS" ] || [ -L "$BLOOM_ATTACHMENTS" ]; then
    git reset --quiet -- $BLOOM_COPIED "$BLOOM_ATTACHMENTS" || return
  fi
  [ -s $setup_record ] || return $staged
  incoming=$(! merging || paths diff-tree -r --name-only HEAD MERGE_HEAD)
  paths diff-index --cached --name-only HEAD | without "$incoming" | as_setup_left | unstage HEAD &&
    return $staged
}

# Git would not merge over these. `setup` makes them again wherever the work is checked.
clear_setup_files_for() {
  [ -s $setup_record ] || return 0
  for made in $(paths diff-tree -r --name-only HEAD "$1" | as_setup_left); do
    git checkout --quiet HEAD -- "$made" 2>/dev/null || rm -f "./$made"
  done
}

# Keeps those of the paths on stdin that someone may have written as code.
like_source() {
  grep -E '\.([cm]?[jt]sx?|vue|svelte|astro|s?css|sass|less|html|pyi?|rb|erb|go|rs|java|kts?|scala|groovy|swift|mm?|[ch](pp|xx)?|cc|hh|cs|fs|php|pl|pm|lua|exs?|erl|hs|ml|clj[sc]?|dart|zig|[rR]|jl|sh|bash|sql|proto|graphql|tf)$' |
    grep -Ev '\.(min\.(js|css)|d\.[cm]?ts)$|(^|/)(site-packages|[^/]*\.egg-info|htmlcov|lcov-report|playwright-report|CMakeFiles|\.(next|nuxt|svelte-kit|output|turbo|cache|parcel-cache|yarn|husky/_))/' || :
}

# `dist/` at a package's top is a build's. Anywhere else, as in `src/build/`, it may be source.
is_build_output() {
  for name in dist build out target coverage _build; do
    case /$1 in */$name/*) ;; *) continue ;; esac
    package=/$1
    package=.${package%%/$name/*}
    [ "$package" != . ] || return 0
    for manifest in package.json pyproject.toml setup.py Cargo.toml pom.xml build.gradle build.gradle.kts; do
      [ ! -f "$package/$manifest" ] || return 0
    done
  done
  return 1
}

# Ignored files that look like source, and that `setup` did not make.
ignored_source() {
  for path in $(paths ls-files --others --exclude-from="$never_committed" | like_source |
    without "$(paths ls-files --others --exclude-standard)" | but_what_setup_made); do
    case $path in "$BLOOM_ATTACHMENTS"/*) continue ;; esac
    is_build_output "$path" || printf '%s\n' "$path"
  done
}

submodules() {
  [ ! -f .gitmodules ] || git_in . submodule --quiet foreach --recursive 'printf "%s\n" "$displaypath"'
}

# Runs git in each submodule, and prints the paths that it lists as they are from the top.
in_submodules() {
  for module in $(submodules); do
    git_in "$module" "$@" -z | tr '\0' '\n' | while read -r path; do printf '%s/%s\n' "$module" "$path"; done
  done
}
submodule_diffs() { in_submodules diff HEAD --name-only --ignore-submodules=dirty; }
submodule_additions() { in_submodules ls-files --others --exclude-standard; }

# No commit of this repo can hold these.
submodule_edits() {
  { submodule_diffs && submodule_additions | like_source; } | but_what_setup_made
}

# All that no commit holds, ignored files too, but for dependencies' folders.
uncommitted_files() {
  paths diff HEAD --name-only --no-renames --ignore-submodules=dirty
  paths ls-files --others --exclude-from="$never_committed"
  submodule_diffs
  submodule_additions
}

# Reports what the gate cannot see in the commits. A submodule was checked out with no history, so
# any commit there that has a parent was made here. The runner reads its text for secrets.
report_left_out() {
  for file in $(submodule_edits | head -n 200); do report submodule "$file"; done
  for file in $(ignored_source | head -n 200); do report ignored "$file"; done
  number=0
  for module in $(submodules); do
    report module "$module"
    git_in "$module" log --min-parents=1 -m -p -U0 --text --no-ext-diff --no-textconv --format=%B |
      tr -d '\0' | head -c 500000 | awk -v fact="written$number " '!/^-/ { print fact $0 }' >&4
    number=$((number + 1))
  done
}
