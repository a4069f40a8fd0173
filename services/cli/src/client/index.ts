export { Client, type Request, type Response } from './client.ts';
export { connect, connectIfRunning } from './connect.ts';
export {
  findProject,
  NoProjectError,
  orAllThatFit,
  type ProjectChoice,
  SeveralProjectsError,
} from './find-project.ts';
export { ApiError, UnreachableError } from './http.ts';
