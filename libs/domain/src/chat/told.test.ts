// What a project's owner is told, in the order of a project's life.
import { describe, expect, it } from 'vitest';
import { connect } from '../fixtures/github.ts';
import { givenApproved, propose, revised } from '../fixtures/shipped.ts';
import { givenIdea, givenTasks } from '../fixtures/story.ts';
import { forgeLinks, newsOf, reportView } from '../index.ts';

const news = (story) =>
  story.world.log.filter(({ aggregate }) => aggregate === story.aggregate).flatMap(newsOf);
const told = (story, pattern) => news(story).filter(({ text }) => pattern.test(text));

const PDF = revised({
  requirements: { R3: 'Orders are written as PDF.' },
  tasks: { pdf: { title: 'Write PDF', requirements: ['R3'] } },
});

describe('a change of plan', () => {
  it('is announced once it is applied, and not before', () => {
    const story = givenApproved('RunTurn writer');
    const tasks = { writer: null, button: { dependsOn: ['pdf'] }, pdf: { requirements: ['R1'] } };
    propose(story, revised({ tasks, requirements: { R2: 'A link does.' } }), 'RunTurn writer');
    expect(told(story, /is changed/)).toEqual([]);
    story.answer('yes');
    expect(told(story, /is changed/)).toMatchObject([
      {
        heardAt: 'milestones',
        text: 'The plan is changed.\n\n- Reworded in the PRD: R2\n- To do: “New”\n- Updated: “button”\n- Retired: “writer”',
      },
    ]);
  });

  it('is reported by its own tasks, while the whole report has them all', () => {
    const story = givenApproved();
    propose(story, PDF);
    story.answer('yes');
    story.run();
    const [first, second] = told(story, /tasks done/).map(({ text }) => text);
    expect(first).toMatch(/- writer .*\n- button /);
    expect(second).toMatch(
      /3 of 3 tasks done[^]*Since the last report:\n\n- Write PDF \(\w+\)\n\n/,
    );
    expect(second).toContain('Orders are written as PDF.');
    expect(second).not.toMatch(/- writer|- button|written as CSV/);
    expect(reportView(story.state).text).toMatch(/- writer .*\n- button .*\n- Write PDF/);
  });
});

describe('on GitHub', () => {
  it('a merge and the report lead to the pull request, and a milestone to its issues', () => {
    const story = givenIdea({ settings: { autoApprove: true, checksGraceSeconds: 0 } });
    connect(story).settle();
    const { url } = story.task('button').pullRequest;
    const linksOf = (pattern) => forgeLinks(story.state, told(story, pattern)[0].topic);
    expect(linksOf(/^Merged button/)).toEqual([{ name: 'Pull request', url }]);
    expect(linksOf(/^Milestone/)).toEqual([
      { name: 'Issues', url: `${story.state.github.milestones[0].link.url}?closed=1` },
    ]);
    expect(told(story, /tasks done/)[0].text).toContain(url);
  });
});

describe('a design', () => {
  it('is reported by the study that was chosen', () => {
    const story = givenTasks([{ id: 'look', kind: 'design' }]);
    story.run();
    expect(reportView(story.state).text).toContain('- look (study A: List)');
  });

  it("comes with a surface's pictures", () => {
    const settings = { designSurfaces: ['asset_render'] };
    const story = givenTasks([{ id: 'look', kind: 'design' }], { settings });
    const pictures = [{ title: 'List', study: 'A', image: { name: 'a', size: 1 }, url: null }];
    story.finish('ShowStudies look', { result: { pictures, note: '' } });
    expect(told(story, /Blender has given/)).toMatchObject([{ pictures }]);
  });
});
