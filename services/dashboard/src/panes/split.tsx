import { Fragment, type ReactNode } from 'react';
import { Group, type Layout, Panel, Separator } from 'react-resizable-panels';
import { useKept } from '../controls/kept.ts';
import './split.css';

/** With less than this for each pane, the tab scrolls. */
const ROOM_PX = { horizontal: 300, vertical: 260 };

interface Props {
  orientation: 'horizontal' | 'vertical';
  parts: { id: string; title: string; content: ReactNode }[];
}

/** Parts that can be dragged to size. Sizes suit a screen, so they are this browser's and not Bloom's. */
export default function Split({ orientation, parts }: Props) {
  // A column is named after its first pane, and ids must differ across the page.
  const idOf = (id: string) => `${orientation}-${id}`;
  const name = `sizes.${parts.map(({ id }) => idOf(id)).join()}`;
  const [sizes, setSizes] = useKept<Layout | null>(name, null, 'browser');
  const room = parts.length > 1 ? parts.length * ROOM_PX[orientation] : undefined;
  return (
    <Group
      className="split-group"
      orientation={orientation}
      style={{ [orientation === 'horizontal' ? 'minWidth' : 'minHeight']: room }}
      defaultLayout={sizes ?? undefined}
      onLayoutChanged={(layout, { isUserInteraction }) => isUserInteraction && setSizes(layout)}
    >
      {parts.map(({ id, title, content }, index) => (
        <Fragment key={id}>
          {index > 0 && <Separator className="split-handle" aria-label={`Resize ${title}`} />}
          <Panel id={idOf(id)} className="split-part" minSize={`${40 / parts.length}%`}>
            {content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
