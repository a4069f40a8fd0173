/** For `split`, which then gives text and addresses by turns. Closing punctuation is left out. */
export const WEB_ADDRESS = /(https?:\/\/[\w-]+(?:[\w\-.~:/?#%&=+]*[\w/])?)/;
