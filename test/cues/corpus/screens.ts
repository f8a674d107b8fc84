// Editors, pagers and other programs that take the whole screen.
const LINES = Array.from({ length: 200 }, (_, index) => `line ${index + 1}\n`).join("");
const files = { "notes.txt": LINES };
const QUIT = { keys: "q", cue: "exit" };

export const screens = [
  {
    name: "vim",
    needs: ["vim"],
    command: "vim --clean -n notes.txt",
    files,
    alone: true,
    steps: [
      { screen: /^line 1\n/ },
      { send: "Ohello", enter: false, prompt: "", screen: /^hello\n.*-- INSERT --/s },
      { keys: "Escape", screen: /^hello\n(?!.*INSERT)/s },
      { send: ":call setline(1, system('sleep .5; expr 6 + 36')[:1])", screen: /^42\n/ },
      { send: ":wq", cue: "exit" },
    ],
  },
  {
    name: "nano",
    needs: ["nano"],
    command: "nano -I notes.txt",
    files,
    alone: true,
    steps: [
      { screen: /line 1\n/ },
      { send: "hello", screen: /\nhello\nline 1\n/ },
      { keys: "Control+X", screen: /Save modified buffer/ },
      { keys: "n", cue: "exit" },
    ],
  },
  {
    name: "ed",
    needs: ["ed"],
    command: "ed -p '*' notes.txt",
    files,
    alone: true,
    steps: [
      { prompt: "*", output: String(LINES.length) },
      { send: "42p", prompt: "*", output: "line 42" },
      { send: "!sleep .5; expr 6 + 36", prompt: "*", output: "42\n!" },
      { send: "q", cue: "exit" },
    ],
  },
  {
    name: "less",
    needs: ["less"],
    command: "(sleep .5; cat notes.txt) | less",
    files,
    alone: true,
    steps: [
      { screen: /^line 1\n/, prompt: ":" },
      { keys: "ArrowDown", screen: /^line 2\n/ },
      { send: "/line 99", screen: /^line 99\n/ },
      { keys: "G", screen: /line 200\n\(END\)/ },
      QUIT,
    ],
  },
  {
    name: "more",
    needs: ["more"],
    command: "more notes.txt",
    files,
    steps: [
      { prompt: /^--More--/, output: /^line 1\n/ },
      { keys: "Space", prompt: /^--More--/, output: /line 70/ },
      QUIT,
    ],
  },
  {
    name: "whiptail",
    needs: ["whiptail"],
    command: "whiptail --menu Fruit 12 40 2 a apple b banana && whiptail --inputbox Amount 8 40",
    alone: true,
    steps: [
      { screen: /banana/ },
      { keys: "ArrowDown", screen: /banana/ },
      { keys: "Enter", screen: /Amount/ },
      { send: "12", cue: "exit" },
    ],
  },
  {
    name: "dialog",
    needs: ["dialog"],
    command: "dialog --yesno Proceed 8 40",
    alone: true,
    steps: [{ screen: /Proceed/ }, { keys: "Tab", screen: /Proceed/ }, { keys: "Enter", cue: "exit" }],
  },
  {
    name: "fzf",
    needs: ["fzf"],
    command: "fzf < notes.txt",
    files,
    alone: "either",
    steps: [
      { screen: /200\/200/ },
      { send: "142", enter: false, screen: / 1\/200/ },
      { keys: "Enter", cue: "exit", output: /line 142/ },
    ],
  },
  {
    name: "htop",
    needs: ["htop"],
    command: "htop -d 100 -p $$",
    alone: true,
    steps: [
      { screen: /Load average/ },
      { keys: "F1", screen: /Press any key/ },
      { keys: "x", screen: /Load av/ },
      QUIT,
    ],
  },
  {
    name: "top",
    needs: ["top"],
    command: "top -d 10 -p $$",
    alone: true,
    steps: [
      { screen: /COMMAND/ },
      { keys: "h", output: /Help for Interactive/ },
      { keys: "q", screen: /COMMAND/ },
      QUIT,
    ],
  },
  {
    name: "tmux",
    needs: ["tmux"],
    command: "tmux -S ./socket -f /dev/null new 'PS1=inner: sh'",
    steps: [
      { screen: /^inner:/ },
      { send: "expr 6 + 36", screen: /\n42\ninner:/ },
      { send: "sleep .5; expr 6 + 37", screen: /\n43\ninner:/ },
      // A known wrong guess: this long a silence on a full screen is taken for a question.
      { send: "sleep 1.5; expr 6 + 38", screen: /\n44\ninner:/ },
      { send: "exit", cue: "exit" },
    ],
  },
];
