export { getBlob, putBlob } from './blobs.ts';
export {
  type BucketName,
  BUCKETS,
  OBJECT_STORES,
  SERVICE_NAMES,
  type ServiceName,
  ttlOf,
} from './buckets.ts';
export { type Checks, readChecks } from './clock/entries.ts';
export { connectLog, type ConnectOptions, EventLog } from './connection.ts';
export { countDeadLetters } from './dead-letters.ts';
export { type Address, addressesOf, findAddress, offerAddress } from './directory.ts';
export { follow, type FollowOptions, nextMessage } from './follow.ts';
export { askHost, type HostHandlers, serveHost } from './hosts.ts';
export { type Outcome, request, send, UndecidedError } from './inbox/send.ts';
export type { JobContext, JobHandler, JobHandlers, WorkerOptions } from './jobs/context.ts';
export { publishJob } from './jobs/publish.ts';
export { fullBelowBytes, requireRoom, throwIfFull } from './jobs/room.ts';
export { reworded } from './jobs/errors.ts';
export { NotYetError } from './jobs/waiting.ts';
export { runWorker } from './jobs/worker.ts';
export { keysOf } from './keys.ts';
export { Aggregates, type Rules } from './log/aggregates.ts';
export { followLog, historyOf, logEnd, nextCommit, requireKnownLog } from './log/commits.ts';
export { onNewerLog } from './log/newer.ts';
export { markRelayed, RELAY } from './log/relayed.ts';
export { natsUsers } from './nats-users.ts';
export { originOf } from './observing/headers.ts';
export { relayAgain } from './log/relay.ts';
export { orchestrate } from './orchestrate.ts';
export { isConflict, messageOf, PermanentError, permanently, persist } from './persist.ts';
export { drainMsOf, type Running, type ServiceContext, together } from './service.ts';
export { announcePresence, watchPresence } from './presence.ts';
export { pullBatch } from './pull-batch.ts';
export { type SavedRef, type SavedWork, savedWorkIn } from './saved-work.ts';
export { ANY_HOST, subjects } from './topology.ts';
export {
  appendTranscript,
  followTranscript,
  transcriptEnd,
  type TranscriptName,
} from './transcripts.ts';
export { keyedLock } from './locks.ts';
export { dropLetter, type Letter, listLetters, readLetter } from './upkeep/letters.ts';
export { runUpkeep } from './upkeep/upkeep.ts';
