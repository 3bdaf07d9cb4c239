import { join } from "node:path";
import { forwardedSettings } from "../../src/manifestation/agents/claude_settings.ts";
import { redactText } from "../../src/shared/storage/redact.ts";
import { assert } from "../support/assert.ts";
import { projectTest } from "../support/project.ts";

projectTest("a deny rule that reaches the checkout by a wildcard or a link holds in the workspace", (project) => {
  Deno.symlinkSync(project.root, join(project.home, "link"));
  const deny = [
    `Read(/${project.outer}/**/vault/**)`,
    `Edit(/${project.outer}/pro*/keys/*.pem)`,
    "Read(~/link/private.txt)",
    "Read(~/.ssh/**)",
  ];
  const settings = { permissions: { deny }, env: { GATEWAY_TOKEN: "from-the-settings" } };
  project.write("../home/.claude/settings.json", `// Mine.\n${JSON.stringify(settings)}`);
  const { permissions } = forwardedSettings(project.env, { cwd: "/space", repository: project.root });
  assert.deepEqual(permissions.deny.filter((rule) => rule.includes("//space")), [
    "Read(//space/**/vault/**)",
    "Edit(//space/keys/*.pem)",
    "Read(//space/private.txt)",
  ]);
  assert.equal(redactText("from-the-settings"), "[REDACTED:GATEWAY_TOKEN]");
});
