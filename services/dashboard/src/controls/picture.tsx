/** Always an image, so that no markup of a model's is ever part of the page. */
export const Picture = ({ src, alt }: { src: string; alt: string }) => (
  <a className="picture" href={src} target="_blank" rel="noreferrer" title="Open at full size">
    <img src={src} alt={alt} />
  </a>
);
