const BUCKET_BITS = 14;

/**
 * For each bucket of term hashes, a bit for each file that may hold such a term. Without it a rare term
 * would cost a look into every file. Bits are only ever added, so older readers can keep sharing it.
 */
export class FileFilter {
  private readonly width: number;
  private readonly bits: Int32Array;

  constructor(files: number) {
    this.width = Math.ceil(files / 32);
    this.bits = new Int32Array(this.width << BUCKET_BITS);
  }

  add(file: number, hashes: Uint32Array): void {
    for (const hash of hashes) {
      const at = (hash >>> (32 - BUCKET_BITS)) * this.width + (file >>> 5);
      this.bits[at] = (this.bits[at] ?? 0) | (1 << (file & 31));
    }
  }

  /** In rising order. */
  possibleFiles(hash: number): number[] {
    const files = [];
    const row = (hash >>> (32 - BUCKET_BITS)) * this.width;
    for (let word = 0; word < this.width; word++) {
      for (let left = this.bits[row + word] ?? 0; left !== 0; left &= left - 1) {
        files.push(32 * word + 31 - Math.clz32(left & -left));
      }
    }
    return files;
  }
}
