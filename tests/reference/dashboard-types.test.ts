import { fileURLToPath } from 'node:url';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { useApi } from '../../services/ingress/src/fixtures/api.ts';

const FILE = 'services/dashboard/src/api/openapi.d.ts';
const startApi = useApi();

/** Any JSON value. Written out, it would be a type that refers to itself. */
const transform = (_, { path }) =>
  /^#\/components\/schemas\/Json(Input)?$/.test(path)
    ? ts.factory.createKeywordTypeNode(ts.SyntaxKind.UnknownKeyword)
    : undefined;

it(`${FILE} is current; \`npm run generate\` makes it so`, async () => {
  const { code, ...document } = await (await startApi()).get('/api/openapi.json');
  expect(code).toBe(200);
  const types = astToString(await openapiTS(document, { defaultNonNullable: false, transform }));

  const filepath = fileURLToPath(new URL(`../../${FILE}`, import.meta.url));
  const source = `// Made from the OpenAPI document by \`npm run generate\`.\n\n${types}`;
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  await expect(text).toMatchFileSnapshot(filepath);
});
