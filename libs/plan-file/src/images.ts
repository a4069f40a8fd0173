import { ImageType } from '@bloom/contracts';

/** Within what the model APIs take: 5 MB of base64 for one image, and 32 MB for a request. */
export const IMAGE_LIMITS = { count: 20, pixels: 8000, bytes: 3_700_000, totalBytes: 15_000_000 };

/** Enough of a file's start for `imageTypeOf`. */
export const IMAGE_HEAD_BYTES = 4100;

const megabytes = (bytes: number) => `${bytes / 1e6} MB`;

/** By content, whatever the file is called. Null for anything but a PNG, JPEG, GIF or WebP. */
export async function imageTypeOf(bytes: Uint8Array): Promise<ImageType | null> {
  const { fileTypeFromBuffer } = await import('file-type');
  const found = await fileTypeFromBuffer(bytes.subarray(0, IMAGE_HEAD_BYTES)).catch(() => null);
  return ImageType.safeParse(found?.mime.replace('apng', 'png')).data ?? null;
}

async function sizeOf(bytes: Uint8Array) {
  const { imageMeta } = await import('image-meta');
  try {
    return imageMeta(bytes);
  } catch {
    return null;
  }
}

/** Counts the images of one draft against the limits. */
export class ImageAllowance {
  #count = 0;
  #bytes = 0;

  /** Null if the image is taken, or else why not. `read` is not called for one that is too large. */
  async take(size: number, read: () => Uint8Array): Promise<string | null> {
    const { count, pixels, bytes, totalBytes } = IMAGE_LIMITS;
    if (size > bytes) return `it is over the limit of ${megabytes(bytes)} for an image`;
    if (this.#count >= count) return `at most ${count} images are read`;
    if (this.#bytes + size > totalBytes) {
      return `the images together are over the limit of ${megabytes(totalBytes)}`;
    }
    const { width, height } = (await sizeOf(read())) ?? {};
    if (!width || !height) return 'the image is damaged';
    if (Math.max(width, height) > pixels) {
      return `it is ${width} × ${height} pixels, and the limit is ${pixels} a side`;
    }
    this.#count++;
    this.#bytes += size;
    return null;
  }
}
