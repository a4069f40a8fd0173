import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BIN } from '@bloom/contracts';
import { describeWith } from '@bloom/testing';
import { expect, it } from 'vitest';
import { makeProject } from '../fixtures/worker.ts';
import { FEWEST_FILES } from './spares.ts';

const sh = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });

/** Every name, kind, mode and content outside the checkout's own `.git`. */
const contentOf = ({ path }) =>
  sh(
    path,
    "tar --exclude=./.git -cf - . | tar -tvf - | awk '{ print $1, $NF }' | sort; find . -path ./.git -prune -o -type f -exec cksum {} + | sort",
  );

function largeProject() {
  const many = Array.from({ length: FEWEST_FILES }, (_, at) => [
    `src/${at % 20}/${at}.txt`,
    'same\n',
  ]);
  const project = makeProject({ ...Object.fromEntries(many), '.gitignore': 'out/\n' });

  /** As agent-runner does with a checkout that is done with. */
  async function handBack({ path, reusableAs }) {
    const binned = randomUUID();
    mkdirSync(join(dirname(path), BIN, binned), { recursive: true });
    renameSync(path, join(dirname(path), BIN, binned, 'files'));
    await project.ask.KeepFiles({ reusableAs, binned });
  }
  const madeAt = ({ path }) => statSync(join(path, 'src/19/19.txt')).mtimeMs;
  return { ...project, handBack, madeAt };
}

it('makes a checkout of the files of an earlier one, with nothing that its programs did', async () => {
  const { owner, cut, handBack, madeAt } = largeProject();
  const used = await cut('used');
  const made = madeAt(used);
  sh(
    used.path,
    `cp -p src/0/0.txt stamp; echo evil > src/0/0.txt; touch -r stamp src/0/0.txt
    git update-index --assume-unchanged src/0/0.txt; git config core.fsmonitor evil
    mkdir out src/1/.git src/1/empty; echo x > out/built; echo x > src/1/.git/config; mkfifo src/1/pipe
    echo '* text eol=crlf' > src/2/.gitattributes; chmod +x src/2/2.txt; chmod 700 src/3
    mv src/4 elsewhere; ln -s ../elsewhere src/4; rm src/5/5.txt; mkdir src/5/5.txt; rm src/6/6.txt`,
  );
  await handBack(used);
  owner.commit({ 'src/7/7.txt': 'newer\n', 'src/8/8.txt': null, 'new/file.txt': 'new\n' });

  const [reused, fresh] = [await cut('reused'), await cut('fresh')];
  expect([madeAt(reused) === made, madeAt(fresh) === made]).toEqual([true, false]);
  expect(contentOf(reused)).toBe(contentOf(fresh));
  expect(reused.read('.git/config')).toBe(fresh.read('.git/config'));
  expect(reused.git('status', '--porcelain', '--ignored')).toBe('');

  await handBack(reused);
  owner.commit({ '.gitattributes': '*.txt text eol=crlf\n' });
  expect((await cut('attributed')).read('src/19/19.txt')).toBe('same\r\n');
});

it('keeps nothing of a small repo', async () => {
  expect((await makeProject().cut()).reusableAs).toBeUndefined();
});

describeWith('python3', "a folder's extended attributes", (python) => {
  const onLinux = (code) => `'${python}' -c "import os; ${code}"`;
  const [set, list] =
    process.platform === 'darwin'
      ? ['xattr -w user.left 1 src src/3', 'xattr src src/3']
      : [
          onLinux("[os.setxattr(path, 'user.left', b'1') for path in ['src', 'src/3']]"),
          onLinux("print(os.listxattr('src'), os.listxattr('src/3'))"),
        ];

  it('do not reach the next checkout', async () => {
    const { cut, handBack } = largeProject();
    const used = await cut('used');
    expect(sh(used.path, `${set}; ${list}`)).toContain('user.left');
    await handBack(used);
    const reused = await cut('reused');
    expect(sh(reused.path, list)).not.toContain('user.left');
    expect(reused.git('status', '--porcelain')).toBe('');
  });
});
