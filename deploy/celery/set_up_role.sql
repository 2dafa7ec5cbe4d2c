-- PostgreSQL's image runs this once, as the superuser, when it makes its volume.
\getenv password POSTGRES_PASSWORD
create role airdata login password :'password';
create database airdata owner airdata;
-- The other containers know that password. With none, the superuser can log in only from inside this container.
alter role current_user password null;
