import { readFileSync } from 'node:fs';

export type Section = string | false | undefined;

export const joined = (sections: Section[]) => `${sections.filter(Boolean).join('\n\n')}\n`;

/** The fence is longer than any in the text, so that the text cannot close it. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** The wording in one folder of `assets/`. */
export function templatesIn(folder: 'engineer' | 'session' | 'tester' | 'claude-code') {
  /** One pass, so that a value is never read as a template. */
  function fill(name: string, values: Record<string, string | number> = {}): string {
    const template = readFileSync(
      new URL(`./assets/${folder}/${name}.md`, import.meta.url),
      'utf8',
    );
    return template.trim().replace(/\{\{(\w+)\}\}/g, (_, blank: string) => {
      const value = values[blank];
      if (value === undefined) throw new Error(`The prompt ${name}.md has no value for ${blank}.`);
      return String(value);
    });
  }

  function listing(template: string, blank: string, items: string[]): Section {
    const bullets = items.map((item) => `- ${item.trim().replaceAll('\n', '\n  ')}`);
    return items.length > 0 && fill(template, { [blank]: bullets.join('\n') });
  }

  return { fill, listing };
}
