/** One command of `setup`, made of plain words, and where it runs. */
export interface Call {
  words: string[];
  /** The checkout, and the command's folder in it. */
  top: string;
  folder: string;
}

/** What Bloom knows of one call of a usual installer. */
export interface Installing {
  /** Patterns, from the repo's top. */
  inputs: string[];
  /** Runs on each copy, for the part of the work that reads the repo's source. */
  redo?: string[];
  /** Manifests whose install scripts are left to `redo`. */
  scripted?: string[];
  /** It builds the repo's own code into a venv, which `redo` does again. */
  buildsProject?: boolean;
}
