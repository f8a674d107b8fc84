// The build imports shell scripts as text.
declare module "*.sh" {
  const text: string;
  export default text;
}
declare module "*.bash" {
  export { default } from "*.sh";
}
declare module "*.zsh" {
  export { default } from "*.sh";
}
declare module "*.fish" {
  export { default } from "*.sh";
}
