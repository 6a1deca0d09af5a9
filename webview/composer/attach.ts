import { IMAGE_LIMITS, recogniseImage } from '../../src/domain/image';
import { send } from '../host.svelte';

/** Providers scale a larger image down to about this anyway. */
const SHRUNK_PIXELS = 2000;

/** A screenshot of a large screen is often over the limit. */
async function shrunk(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, SHRUNK_PIXELS / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const png = await canvas.convertToBlob();
  return png.size <= IMAGE_LIMITS.bytes ? png : canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
}

const base64Of = (blob: Blob) =>
  new Promise<string>((resolve) => {
    const reader = new FileReader();
    // What cannot be read, such as a folder, is refused as no image.
    reader.onloadend = () =>
      resolve(typeof reader.result === 'string' ? reader.result.replace(/^[^,]*,?/, '') : '');
    reader.readAsDataURL(blob);
  });

/** Enough of a file for the host to take it, or to say why not. */
async function contentOf(file: File): Promise<Blob> {
  const start = file.slice(0, IMAGE_LIMITS.bytes + 1);
  try {
    const found = recogniseImage(new Uint8Array(await start.arrayBuffer()));
    return 'isTooLarge' in found ? await shrunk(file) : start;
  } catch {
    return start;
  }
}

/** Stops at the first that is refused, so that its problem stays in view. */
export async function attach(files: File[]): Promise<void> {
  for (const file of files) {
    const data = await base64Of(await contentOf(file));
    if (!(await send('attachImage', { name: file.name, data }))) return;
  }
}

/** Text that is copied from a document comes with a picture of itself, which nobody means. */
export function pastedFiles({ files, types }: DataTransfer): File[] {
  return types.includes('text/plain') && types.includes('text/html') ? [] : [...files];
}
