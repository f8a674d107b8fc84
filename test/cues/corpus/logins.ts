export const logins = ({ user, password, port }) => [
  {
    name: "ssh",
    command: `ssh -F /dev/null -o UserKnownHostsFile=hosts -o PubkeyAuthentication=no -p ${port} ${user}@127.0.0.1`,
    steps: [
      { prompt: /^Are you sure/, output: /fingerprint/, alone: true },
      { send: "yes", cue: "secret", prompt: /password:$/, alone: true },
      { send: password, prompt: "$" },
      { send: "expr 6 + 36", prompt: "$", output: "42" },
      { send: "sleep .5; expr 6 + 36", prompt: "$", output: "42" },
      { send: "sudo -k id -u", cue: "secret", prompt: /^\[sudo\] password/ },
      { send: password, prompt: "$", output: "0" },
      { send: "exit", cue: "exit" },
    ],
  },
  {
    name: "sudo",
    command: `cd / && setpriv --reuid ${user} --regid ${user} --clear-groups sudo -k id -u`,
    alone: "either",
    steps: [
      { cue: "secret", prompt: `[sudo] password for ${user}:` },
      { send: password, cue: "exit", output: "0" },
    ],
  },
];
