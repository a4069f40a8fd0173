import type { FileProblem, YamlFile, YamlPath } from '@bloom/settings';

/** Collects problems, each at a key of one of the file's mappings. */
export class Report {
  readonly problems: FileProblem[] = [];

  constructor(private readonly yaml: YamlFile) {}

  error(owner: unknown, path: YamlPath, message: string, hint: string): void {
    this.problems.push({ severity: 'error', ...this.yaml.locate(path, owner), message, hint });
  }

  warn(owner: unknown, path: YamlPath, message: string, hint: string): void {
    this.problems.push({ severity: 'warning', ...this.yaml.locate(path, owner), message, hint });
  }

  lineOf(owner: unknown, key: string): number {
    return this.yaml.locate([key], owner).line;
  }
}

export const quoted = (text: string) =>
  JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
