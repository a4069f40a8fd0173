export {
  foldersOfRecords,
  idOf,
  MOST_RECORD_BYTES,
  MOST_RECORDS,
  nextId,
  pathFor,
} from './names.ts';
export { renderRecord, withStatus } from './own-format.ts';
export { parseRecord, readRecords } from './reading.ts';
