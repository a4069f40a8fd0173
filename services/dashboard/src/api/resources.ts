import type { operations } from './openapi.d.ts';

type Content<N extends keyof operations> = operations[N]['responses'] extends {
  200: { content: infer C };
}
  ? C
  : never;
type Reply<N extends keyof operations> = Content<N>[keyof Content<N>];
type Item<N extends keyof operations> = Reply<N> extends { items: (infer T)[] } ? T : never;

export type Account = Reply<'getMe'>;
export type Cost = Reply<'getCost'>;
export type Credential = Item<'listCredentials'>;
export type Decision = Item<'listDecisions'>;
export type LogEvent = Reply<'streamEvents'>;
export type Member = Item<'listMembers'>;
export type Message = Item<'listMessages'>;
export type Prd = Item<'listPrds'>;
export type Project = Item<'listProjects'>;
export type Provenance = Reply<'getGraph'>;
export type Question = Item<'listQuestions'>;
export type Report = Reply<'getReport'>;
export type Proof = Report['requirements'][number];
export type Check = Proof['checks'][number];
export type SetUp = Reply<'getSettings'>;
export type StoryEntry = Reply<'streamStory'>;
export type Task = Reply<'getTask'>;
export type TranscriptEntry = Reply<'streamTranscript'>;
export type Workflow = Reply<'getWorkflow'>;

/** How a route names a stored file. */
export const hashOf = ({ name }: Check['content']) => name.slice(name.lastIndexOf('/') + 1);

export type SettingsChange = NonNullable<
  operations['changeSettings']['requestBody']
>['content']['application/json'];

type Body<N extends keyof operations> =
  NonNullable<operations[N]['requestBody']> extends {
    content: { 'application/json': infer B };
  }
    ? B
    : never;

export type Workspace = Reply<'getWorkspace'>;
export type Session = Workspace['sessions'][number];
export type SessionSettings = Pick<Session, 'model' | 'effort' | 'mode'>;
export type Tab = Workspace['layout']['tabs'][number];
export type Pane = Tab['columns'][number][number];
export type LayoutChange = Body<'changeLayout'>;
export type BrowserAction = Body<'driveBrowser'>;
export type Media = Reply<'getMedia'>;
export type QuickPrompt = Item<'listQuickPrompts'>;
