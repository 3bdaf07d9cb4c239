/**
 * How much the tests of a proven change prove. A test that fails only because an import is missing shows that a name
 * exists, and no more. So the change is damaged in small ways, one at a time, to see what the tests notice.
 *
 * @module
 */
export { probeChange } from "./probe_change.ts";
export {
  describeLocation,
  probeCaveats,
  type ProbeReport,
  probeReportSchema,
  probeWarnings,
  PROVES_NOTHING,
} from "./report.ts";
