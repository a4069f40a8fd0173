import { ChartGantt } from 'lucide-react';
import { memo, useMemo } from 'react';
import { useTasks } from '../api/reads.ts';
import type { LogEvent } from '../api/resources.ts';
import { useParameter } from '../controls/address.ts';
import { Card } from '../controls/card.tsx';
import { Empty } from '../controls/states.tsx';
import { useNow } from '../controls/time.tsx';
import { count, dateTime, duration, inWords } from '../controls/wording.ts';
import { useCurrentProject } from '../project/current.ts';
import { rowsOf, scaleOf, type Shift, shiftsOf } from './shifts.ts';

const HUES: Record<string, string> = {
  'Product Owner': 'good',
  Specialists: 'warn',
  Verify: 'quiet',
  Checks: 'quiet',
};

const percent = (share: number) => `${100 * share}%`;

const Lanes = memo(function Lanes(props: { shifts: Shift[]; end: number }) {
  const { shifts, end } = props;
  const place = scaleOf(shifts, end);
  const [, openTask] = useParameter('task');
  const tasks = useTasks(useCurrentProject().id).data;
  const titles = new Map(tasks?.map(({ id, title }) => [id, title.replaceAll('`', '')]));
  const titleOf = ({ task }: Shift) => titles.get(task ?? '');
  const lengthOf = (shift: Shift) => (shift.end ?? end) - shift.start;
  return [...rowsOf(shifts)].map(([worker, rows]) => {
    const all = rows.flat();
    const worked = duration(all.reduce((sum, shift) => sum + lengthOf(shift), 0));
    return (
      <div key={worker} className="lane">
        <span>
          <span className="clip">{worker}</span>
          <small>{worked}</small>
        </span>
        <div role="img" aria-label={`${worker}: ${count(all.length, 'job')}, ${worked} in all`}>
          {rows.map((row, index) => (
            <div key={index} className="track">
              {row.map((shift, turn) => (
                <span
                  key={turn}
                  className={HUES[worker] ?? 'busy'}
                  title={[titleOf(shift), inWords(shift.doing), duration(lengthOf(shift))]
                    .filter(Boolean)
                    .join(' · ')}
                  style={{
                    left: percent(place(shift.start)),
                    width: percent(place(shift.end ?? end) - place(shift.start)),
                  }}
                  onClick={() => shift.task && openTask(shift.task)}
                >
                  <span>{titleOf(shift) ?? inWords(shift.doing)}</span>
                </span>
              ))}
            </div>
          ))}
        </div>
      </div>
    );
  });
});

/** The position `until` is marked with a line. */
export function Timeline({ events, until }: { events: LogEvent[]; until: number }) {
  const moment = until < Infinity && events.findLast(({ position }) => position <= until)?.time;
  const shifts = useMemo(() => shiftsOf(events), [events]);
  const now = useNow();
  const start = shifts[0]?.start ?? now;
  const end = shifts.reduce((last, shift) => Math.max(last, shift.end ?? now), start);
  return (
    <Card title="Who worked when" about="Long idle stretches are shortened.">
      {shifts.length === 0 ? (
        <Empty icon={ChartGantt} title="No work has begun" />
      ) : (
        <div className="timeline">
          <Lanes shifts={shifts} end={end} />
          <small className="row spread axis">
            <span>{dateTime(start)}</span>
            <span>{duration(end - start)} later</span>
          </small>
          {moment && (
            <div className="moment">
              <span style={{ left: percent(scaleOf(shifts, end)(Date.parse(moment))) }} />
            </div>
          )}
        </div>
      )}
    </Card>
  );
}
