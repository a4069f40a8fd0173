import { hashOf, type Task } from '../api/resources.ts';
import { Picture } from '../controls/picture.tsx';
import { Notice } from '../controls/states.tsx';

export type Design = NonNullable<Task['design']>;
type Surface = Design['surfaces'][number];
type Rendered = Surface['pictures'][number];

const NAMES: Record<Surface['surface'], string> = { ux_preview: 'Figma', asset_render: 'Blender' };

const addressOf = ({ project, id }: Task) =>
  `/api/projects/${project}/tasks/${encodeURIComponent(id)}`;

export function Wireframe({ task, hash, study }: { task: Task; hash: string; study: string }) {
  const src = `${addressOf(task)}/wireframes/${encodeURIComponent(study)}?hash=${hash}`;
  return <Picture src={src} alt={`Wireframe of study ${study}`} />;
}

export function SurfacePicture({ task, picture }: { task: Task; picture: Rendered }) {
  const { image, title, study } = picture;
  const src = `${addressOf(task)}/pictures/${hashOf(image)}`;
  return <Picture src={src} alt={study ? `Render of study ${study}` : title} />;
}

/** The pictures of one study or, for null, the frames that the task links. */
export const picturesOf = ({ surfaces }: Design, study: string | null) =>
  surfaces.flatMap(({ pictures }) => pictures.filter((picture) => picture.study === study));

export function Surfaces({ task, design }: { task: Task; design: Design }) {
  const frames = picturesOf(design, null);
  return (
    <>
      {frames.length > 0 && (
        <section>
          <h3>Linked frames</h3>
          <div className="frames">
            {frames.map((picture, index) => (
              <figure key={index}>
                <SurfacePicture task={task} picture={picture} />
                <figcaption>{picture.title}</figcaption>
              </figure>
            ))}
          </div>
        </section>
      )}
      {design.surfaces
        .filter(({ status, note }) => status !== 'shown' || note)
        .map(({ surface, status, note }) => (
          <Notice key={surface} tone={status === 'failed' ? 'warn' : 'quiet'}>
            {NAMES[surface]}: {status === 'pending' ? 'at work. Nothing waits for it.' : note}
          </Notice>
        ))}
    </>
  );
}
