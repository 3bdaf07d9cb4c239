// Keeps a catalog equal to the files. Scanning a large store is slow, so three cheaper signs say when a scan is needed:
// the change log for other servers' writes, folder times for git, and the system's events for edits.
import { basename, dirname, join } from "node:path";
import { listFolder } from "../../shared/storage/files.ts";
import type { Catalog } from "../rules/catalog.ts";
import { applyRevisions } from "../rules/revisions.ts";
import { CHANGE_LOG, ChangeLogReader } from "./change_log.ts";
import { type Entry, entryOf, RECORD_FOLDERS, type RecordType, typeOfFile } from "../model/entry.ts";
import { FolderWatch } from "./folder_watch.ts";
import { localPath, type StoreLocation } from "./location.ts";
import {
  type Problem,
  problemFrom,
  readBrokenRecord,
  readRecord,
  readRevisions,
  stampOf,
  statInside,
} from "./record_files.ts";
import { indexedTextOf } from "../rules/record_text.ts";

/** A network drive may accept a watch and then report nothing, so even a quiet watch is checked now and then. */
const SCAN_EVERY_MS = { watched: 60_000, unwatched: 1_000 };

export class CatalogSync {
  readonly catalog: Catalog;
  /** How many records were read or dropped since the cache was last equal to the catalog. */
  unsaved = 0;
  readonly #location: StoreLocation;
  readonly #problems = new Map<string, Problem>();
  readonly #log: ChangeLogReader;
  readonly #watch: FolderWatch | undefined;
  #folderTimes = "";
  #folderIdentities = "";
  #lastScan = -Infinity;

  constructor(location: StoreLocation, catalog: Catalog, { watch }: { watch: boolean }) {
    this.#location = location;
    this.catalog = catalog;
    this.#log = new ChangeLogReader(localPath(location, CHANGE_LOG));
    this.#watch = watch ? new FolderWatch() : undefined;
  }

  problems(): Problem[] {
    return [...this.#problems.keys()].sort().flatMap((file) => this.#problems.get(file) ?? []);
  }

  refresh(): void {
    const folders = this.#readFolders();
    const times = [...folders.values()].map(stampOf).join();
    const identities = [...folders].map(([name, info]) => `${name}/${info.ino}/${info.birthtime?.getTime()}`).join();
    const logged = this.#log.takeNew();
    for (const file of logged ?? []) this.#reload(file);

    const unexplained = !logged || (logged.length === 0 && times !== this.#folderTimes);
    const interval = this.#watch?.working ? SCAN_EVERY_MS.watched : SCAN_EVERY_MS.unwatched;
    const overdue = performance.now() - this.#lastScan > interval;
    if (this.#watchSawChanges() || unexplained || overdue || identities !== this.#folderIdentities) {
      this.#scan([...folders.keys()]);
    }
    this.#folderTimes = times;
    this.#folderIdentities = identities;
  }

  close(): void {
    this.#watch?.stop();
  }

  /** Ignores events for writes that the change log has already reported. */
  #watchSawChanges(): boolean {
    if (!this.#watch) return false;
    return this.#watch.takeChanged()?.some((path) => this.#reload(`${basename(dirname(path))}/${basename(path)}`)) ??
      true;
  }

  #readFolders(): Map<string, Deno.FileInfo> {
    const folders = new Map<string, Deno.FileInfo>();
    // Every call comes here, and asking for a folder that is not there throws, which costs more than one listing.
    const present = listFolder(this.#location.folder).map(({ name }) => name);
    for (const name of Object.values(RECORD_FOLDERS)) {
      this.#attempt(name, () => {
        const info = present.includes(name) ? statInside(this.#location, name) : undefined;
        if (info?.isDirectory) folders.set(name, info);
      });
    }
    return folders;
  }

  #scan(folders: string[]): void {
    // A watch ends with its folder, and switching branches may replace a folder.
    this.#watch?.start(folders.map((name) => join(this.#location.folder, name)));
    const gone = new Set(this.catalog.all().map(({ file }) => file));
    for (const file of this.#problems.keys()) if (typeOfFile(file)) this.#problems.delete(file);
    for (const folder of folders) {
      this.#attempt(`${folder}/`, () => {
        for (const { name } of listFolder(join(this.#location.folder, folder))) {
          gone.delete(`${folder}/${name}`);
          this.#reload(`${folder}/${name}`);
        }
      });
    }
    for (const file of gone) {
      const entry = this.catalog.inFile(file);
      this.catalog.remove(file);
      this.#changed(entry);
    }
    this.#lastScan = performance.now();
  }

  /** Reads one file again if it has changed, and says whether it had. */
  #reload(file: string, { force = false }: { force?: boolean } = {}): boolean {
    const type = typeOfFile(file);
    if (!type) return false;
    const known = this.catalog.inFile(file);
    let current: Entry | undefined;
    this.#attempt(file, () => {
      const info = statInside(this.#location, file);
      if (!info?.isFile) return;
      const stamp = stampOf(info);
      if (stamp === known?.stamp && !force) current = known;
      if (current && !current.unreadable) return;
      try {
        current = this.#add(type, file, stamp);
      } catch (error) {
        current ??= this.#addUnreadable(type, file, stamp);
        throw error;
      }
    });
    if (!current) this.catalog.remove(file);
    if (current !== known) this.#changed(known, current);
    return current !== known;
  }

  #add(type: RecordType, file: string, stamp: string): Entry {
    const stored = readRecord(this.#location, file);
    const plain = entryOf(stored, type, file, stamp);
    const record = applyRevisions(stored, readRevisions(this.#location, this.catalog, plain.id));
    const entry = record === stored ? plain : entryOf(record, type, file, stamp);
    this.catalog.add(entry, indexedTextOf(entry, record));
    return entry;
  }

  /** Without this, the decision that an unreadable file supersedes or revises would read as if it still stood. */
  #addUnreadable(type: RecordType, file: string, stamp: string): Entry | undefined {
    const record = readBrokenRecord(this.#location, file);
    const entry = { ...entryOf(record, type, file, stamp), unreadable: true };
    if (!(type === "revision" ? entry.decisionId : entry.supersedes)) return undefined;
    this.catalog.add(entry, indexedTextOf(entry, record));
    return entry;
  }

  /** Notes that a file's entry came, went or was replaced. */
  #changed(...versions: (Entry | undefined)[]): void {
    this.unsaved++;
    for (const entry of versions) {
      const revised = entry?.type === "revision" && this.catalog.find(entry.decisionId ?? "");
      if (revised && revised.type === "decision") this.#reload(revised.file, { force: true });
    }
  }

  /** One bad file never stops the rest from loading. */
  #attempt(file: string, work: () => void): void {
    this.#problems.delete(file);
    try {
      work();
    } catch (error) {
      const problem = problemFrom(error, this.#location, file);
      if (problem) this.#problems.set(file, problem);
    }
  }
}
