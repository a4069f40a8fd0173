import { Compass, TriangleAlert } from 'lucide-react';
import { Link, useRouteError } from 'react-router';
import { Empty } from '../controls/states.tsx';
import { TopBar } from './top-bar.tsx';

export function NotFound() {
  return (
    <>
      <TopBar title="Not found" />
      <Empty icon={Compass} title="There is nothing here">
        It may have been deleted, or you may not be one of its members. <Link to="/">Go home</Link>
      </Empty>
    </>
  );
}

export function Crashed() {
  const error = useRouteError();
  return (
    <Empty icon={TriangleAlert} title="This page could not be shown">
      <p>{error instanceof Error ? error.message : 'The cause is in the browser’s console.'}</p>
      <p>If Bloom was upgraded while it was open, reloading mends it.</p>
      <button onClick={() => location.reload()}>Reload</button>
    </Empty>
  );
}
