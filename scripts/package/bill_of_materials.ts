import type { JsonObject } from "../../src/shared/values.ts";
import { VERSION } from "../../src/shared/version.ts";
import { distinct, type Library } from "./libraries.ts";

export interface Shipped {
  name: string;
  /** Of the executable once it is unpacked. */
  sha256: string;
  libraries: Library[];
}

const RELEASE = "release";
const MIT = [{ license: { id: "MIT" } }];

/** A CycloneDX document. It has neither of the optional serial number and time, which would differ between builds. */
export function billOfMaterials(executables: readonly Shipped[], runtime: string, target: string): JsonObject {
  const deno = `pkg:github/denoland/deno@v${runtime}`;
  const libraries = distinct(executables.flatMap((executable) => executable.libraries));
  const properties = [{ name: "throughline:target", value: target }];
  return {
    bomFormat: "CycloneDX",
    specVersion: "1.6",
    version: 1,
    metadata: {
      component: { ...component("application", RELEASE, "Throughline", VERSION), licenses: MIT, properties },
    },
    components: [
      ...executables.map(({ name, sha256 }) => ({
        ...component("application", name, name, VERSION),
        hashes: [{ alg: "SHA-256", content: sha256 }],
        licenses: MIT,
      })),
      { ...component("platform", deno, "deno", runtime), purl: deno, licenses: MIT },
      ...libraries.map((library) => ({
        ...component("library", packageUrl(library), library.name, library.version),
        purl: packageUrl(library),
        licenses: [/\s/.test(library.license) ? { expression: library.license } : { license: { id: library.license } }],
      })),
    ],
    dependencies: [
      { ref: RELEASE, dependsOn: executables.map(({ name }) => name) },
      ...executables.map(({ name, libraries }) => ({ ref: name, dependsOn: [deno, ...libraries.map(packageUrl)] })),
    ],
  };
}

function component(type: string, reference: string, name: string, version: string): JsonObject {
  return { type, "bom-ref": reference, name, version };
}

function packageUrl({ name, version }: Library): string {
  return `pkg:npm/${name.replace("@", "%40")}@${version}`;
}
