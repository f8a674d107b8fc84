import { expect, test } from "vitest";
import { purposeOf } from "../../src/digest/purpose.js";

test.for(
  Object.entries({
    build: [
      ...[
        "make",
        "make -j 8 all CC=gcc",
        "make -j$(nproc) 2>&1 | tee log",
        "cd test && cargo build",
        "cmake --build out",
      ],
      ...["pip install pytest", "npm install diff", "npm ci", "sudo apt-get -y install jq", "bash -c 'cd a; make'"],
      ...["npm test", "npx vitest run", "make check", "npm install && pytest", "node --test", "CI=1 npm run test:unit"],
    ],
    verboseBuild: ["pytest -v", "make -n", "pip install --dry-run x", "npm ci && npx jest --verbose"],
    program: [
      ...["python3 migrate.py", "make deploy", "make && ./shop", "npx shop@latest", "docker compose up --build", ""],
      ...["make; cat out", "git push origin test", "python3 -c 'import test'", "cat log; exit 1", "cat a | python3"],
    ],
    data: [
      ...["cat build.log", "/bin/ls test", "git log --format=%s", "git -C a diff --exit-code", "make | tail -50"],
      ...["find . -name test", "diff a b && echo same", "docker logs build", "ssh a 'cat test'", "grep 'a|b; c' f"],
      ...["psql -c 'select 1'", "sudo -n journalctl", "pip list"],
    ],
  }),
)("commands whose purpose is %s", ([purpose, commands]) => {
  for (const command of commands) expect(purposeOf(command), command).toBe(purpose);
});
