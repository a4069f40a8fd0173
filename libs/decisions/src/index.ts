export {
  foldersOfRecords,
  idOf,
  isNamedByDate,
  MOST_RECORD_BYTES,
  MOST_RECORDS,
  nextId,
  pathFor,
} from './names.ts';
export { renderRecord, withStatus } from './own-format.ts';
export { parseRecord, readRecords, whyNoRecord } from './reading.ts';
