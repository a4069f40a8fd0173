export { tellChats as start } from './chats/index.ts';
