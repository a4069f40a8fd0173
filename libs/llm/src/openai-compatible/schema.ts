const hasMaxLength = (node: unknown): node is { maxLength: number; description?: string } =>
  typeof (node as { maxLength?: unknown } | null)?.maxLength === 'number';

/**
 * Says each limit on a text's length in words, in place of `maxLength`. A server that enforces a
 * limit ends the text in mid-word, and llama.cpp cannot compile one of 2,000 or more.
 */
export const withLengthsInWords = <Schema>(schema: Schema): Schema =>
  JSON.parse(JSON.stringify(schema), (_, node: unknown) => {
    if (!hasMaxLength(node)) return node;
    const { maxLength, description = '', ...rest } = node;
    return { ...rest, description: `${description} At most ${maxLength} characters.`.trim() };
  }) as Schema;
