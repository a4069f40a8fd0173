/** What a review is of. With none of these, it is the project's whole change. */
type Subject = { task: string } | { commit: string; repo: string } | { repo?: string };

export function reviewAddress(project: string, subject: Subject = {}): string {
  const query = new URLSearchParams('task' in subject ? { of: subject.task } : subject);
  return `/p/${project}/review${query.size > 0 ? `?${query}` : ''}`;
}
