import { type ComponentProps, useRef } from 'react';

/** A button that opens the browser's choice of files. The same file can be chosen twice. */
export function FileButton({
  onFiles,
  ...button
}: ComponentProps<'button'> & { onFiles: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = '';
        }}
      />
      <button type="button" {...button} onClick={() => input.current?.click()} />
    </>
  );
}
