# Run by CPack on the staged files: Debian wants some of them elsewhere, or in another form, than a plain prefix does.
set(share ${CPACK_TEMPORARY_DIRECTORY}/kiln/usr/share)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(RENAME ${share}/doc/kiln/LICENSE ${share}/doc/kiln/copyright)
file(CREATE_LINK copyright ${share}/doc/kiln/LICENSE SYMBOLIC)
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
