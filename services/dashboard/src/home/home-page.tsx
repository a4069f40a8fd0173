import { CircleCheck, Plus } from 'lucide-react';
import { use } from 'react';
import { Link } from 'react-router';
import { useOpenQuestions, useProjects } from '../api/reads.ts';
import type { Project } from '../api/resources.ts';
import { Page } from '../controls/card.tsx';
import { Sentence } from '../controls/markdown.tsx';
import { Badge, Loaded, Meter } from '../controls/states.tsx';
import { count, money } from '../controls/wording.ts';
import { progressOf, standingOf } from '../project/standing.ts';
import { QuestionList } from '../questions/question-list.tsx';
import logo from '../shell/logo.svg';
import { SetUpNotice } from '../shell/set-up-notice.tsx';
import { ShellActions, TopBar } from '../shell/top-bar.tsx';
import { Finished } from './finished.tsx';

function Welcome() {
  const shell = use(ShellActions);
  return (
    <div className="welcome">
      <img src={logo} alt="" width={52} height={52} />
      <h2>What shall we build?</h2>
      <p className="muted">
        Describe an idea. The Product Owner writes a PRD and a plan for you to approve, and coding
        agents take it from there to merged code.
      </p>
      <button className="primary" onClick={() => shell.newProject()}>
        <Plus size={16} /> Start your first project
      </button>
    </div>
  );
}

function ProjectCard({ project }: { project: Project }) {
  const { label, tone } = standingOf(project);
  const { done, total } = progressOf(project);
  const line =
    (project.openQuestions === 0 && project.waitingFor) ||
    project.prd?.summary ||
    (project.planFile ? 'Its tasks come from a plan file.' : 'No PRD has been approved yet.');
  return (
    <Link
      to={`/p/${project.id}/${project.prd ? 'report' : 'details'}`}
      className="card project-card"
    >
      <span className="row">
        <strong className="clip grow">{project.name}</strong>
        {project.simulated.length > 0 && <Badge>Simulated</Badge>}
        <Badge tone={tone}>{label}</Badge>
      </span>
      {project.proofHeadline && <span>{project.proofHeadline}</span>}
      <span className="muted two-lines grow">
        <Sentence text={line} />
      </span>
      <Meter value={done} max={total} label="Tasks done" />
      <small className="row spread">
        <span>{total > 0 ? `${done} of ${count(total, 'task')}` : 'No tasks yet'}</span>
        <span>
          {money(project.spentUsd)} of {money(project.budgetUsd)}
        </span>
      </small>
    </Link>
  );
}

function Overview({ projects }: { projects: Project[] }) {
  const questions = useOpenQuestions();
  const active = projects.filter(({ status }) => status !== 'archived');
  const spent = projects.reduce((sum, { spentUsd }) => sum + spentUsd, 0);
  const working = active.reduce((sum, project) => sum + progressOf(project).working, 0);
  return (
    <>
      <h2>Needs you</h2>
      <Loaded query={questions}>
        {(open) => (
          <QuestionList
            open={open}
            empty={
              <p className="card all-clear">
                <CircleCheck size={18} className="good" />
                <span>
                  <strong>No open questions</strong>{' '}
                  <span className="muted">
                    Whatever waits for you, in any project, arrives here.
                  </span>
                </span>
              </p>
            }
          />
        )}
      </Loaded>
      <Finished projects={active} />
      <div className="row spread section-heading">
        <h2>Projects</h2>
        <span className="muted">
          {count(working, 'task')} at work · {money(spent)} spent
        </span>
      </div>
      <div className="project-cards">
        {active.map((project) => (
          <ProjectCard key={project.id} project={project} />
        ))}
      </div>
    </>
  );
}

export function HomePage() {
  return (
    <>
      <TopBar title="Home" />
      <Page narrow>
        <SetUpNotice />
        <Loaded query={useProjects()}>
          {(projects) => (projects.length === 0 ? <Welcome /> : <Overview projects={projects} />)}
        </Loaded>
      </Page>
    </>
  );
}
