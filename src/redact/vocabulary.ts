import { oneOf } from "../core/search.js";

/** Things that have a name or a number. After one of these words, the next word is that name. */
export const isThing = oneOf(`user username login uname host hostname rhost server node cluster
  database db schema table sheet field column index id name role team group tenant realm org project
  profile plan title status region zone domain bucket queue topic channel namespace context service
  app pod container image volume instance device sensor interface ssid network port branch tag repo
  release version build job task ticket issue order item report room customer account client worker
  file folder directory path package module class method function model type label alias session
  algorithm cipher protocol policy rule step section chapter page test case example target owner fingerprint lease subject`);

/** Other words of which the names of machines, resources and programs are made. */
const isTechnical = oneOf(`prod production stage staging dev qa uat demo lab local internal public
  main master primary secondary replica standby backup archive snapshot web www api gateway proxy
  edge cache store storage data log mail smtp vpn dns lb vm srv svc sql bastion runner agent broker
  router switch laptop desktop office east west north south central deploy admin auth key cert tls
  ssl token secret config setting default custom new old temp tmp sample input output value text
  string float latin linux window ubuntu debian alpine centos fedora android chrome firefox safari
  python claude java lib http net sys core base list form error check update create delete read write
  frontend backend postgres mysql redis mongo nginx docker kube buffer size request response loop
  option command system prompt event message record analytic metric feature release patch hotfix
  reset setup start init upload download import export sync deps padding margin border color
  sqlite provider inventory sale finance billing payment invoice sprint theme manager hash rotation`);

const isKnown = (word: string): boolean =>
  [word, word.replace(/s$/, "")].some((form) => isThing(form) || isTechnical(form));

/** Whether it has such a word, alone or as the start or the end of joined words. */
export function hasTechnicalWord(value: string): boolean {
  return (value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).some((part) => {
    const word = part.toLowerCase();
    for (let length = 4; length < word.length - 1 && length < 12; length++)
      if (isKnown(word.slice(0, length)) || isKnown(word.slice(-length))) return true;
    return isKnown(word);
  });
}
