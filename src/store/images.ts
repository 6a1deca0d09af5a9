import { createHash } from 'node:crypto';
import { z } from 'zod';
import { Image } from '../domain/conversation';
import { Attachment, type NamedImage } from '../domain/image';
import type { Database } from '../platform/sqlite';

const COLUMNS = { issue: 'issue_id', job: 'job_id', draft: 'draft' };

/** What an image is attached to. */
export type ImageOwner = [kind: keyof typeof COLUMNS, id: string];

/** Each image is stored once, however many have it attached, and goes with the last of them. */
export class ImageStore {
  constructor(private readonly database: Database) {}

  attach(owner: ImageOwner, { name, mediaType, data }: NamedImage): void {
    const id = createHash('sha256').update(data, 'base64').digest('hex');
    this.database.transaction(() => {
      this.database.run(
        'INSERT OR IGNORE INTO images (id, media_type, data) VALUES (?, ?, ?)',
        id,
        mediaType,
        data,
      );
      this.link(owner, { id, name });
    });
  }

  copy(from: ImageOwner, to: ImageOwner): void {
    this.database.transaction(() => {
      for (const attachment of this.list(from)) this.link(to, attachment);
    });
  }

  /** Without `imageId`, all of the owner's. */
  detach([kind, id]: ImageOwner, imageId?: string): void {
    const sql = `DELETE FROM attachments WHERE ${COLUMNS[kind]} = ? AND image_id = coalesce(?, image_id)`;
    this.database.run(sql, id, imageId ?? null);
  }

  /** In the order of attaching. */
  list([kind, id]: ImageOwner): Attachment[] {
    const sql = `SELECT image_id AS id, name FROM attachments WHERE ${COLUMNS[kind]} = ? ORDER BY rowid`;
    return z.array(Attachment).parse(this.database.all(sql, id));
  }

  find(imageId: string): Image | undefined {
    const sql = 'SELECT media_type AS mediaType, data FROM images WHERE id = ?';
    return z.array(Image).parse(this.database.all(sql, imageId))[0];
  }

  of(owner: ImageOwner): Image[] {
    return this.list(owner).flatMap(({ id }) => this.find(id) ?? []);
  }

  private link([kind, ownerId]: ImageOwner, { id, name }: Attachment): void {
    const sql = `INSERT OR IGNORE INTO attachments (${COLUMNS[kind]}, image_id, name) VALUES (?, ?, ?)`;
    this.database.run(sql, ownerId, id, name);
  }
}
