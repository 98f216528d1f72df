/* Preloaded into Linux git and bash, so that they take files as Git for Windows does: a path may
   start with a drive, an .exe starts, and a script needs no x bit. */
#define _GNU_SOURCE
#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define ON_LINUX(path) on_linux(path, (char[PATH_MAX]){0})

static const char *on_linux(const char *path, char *buffer) {
    /* Bash takes such a path for a relative one, and may have put a folder before it. */
    const char *colon = strchr(path, ':');
    if (!colon || colon == path || !isalpha(colon[-1]) || (colon[1] != '/' && colon[1] != '\\'))
        return path;
    path = colon - 1;
    if (toupper(path[0]) == 'Z')
        snprintf(buffer, PATH_MAX, "%s", path + 2);
    else
        snprintf(buffer, PATH_MAX, "%s/drive_c%s", getenv("WINEPREFIX"), path + 2);
    for (char *at = buffer; (at = strchr(at, '\\'));)
        *at = '/';
    return buffer;
}

static int starts_with(const char *path, const char *mark) {
    char start[32] = "";
    int file = REAL(open)(path, O_RDONLY | O_NONBLOCK);
    if (file < 0)
        return 0;
    int count = read(file, start, sizeof start);
    close(file);
    return count > 0 && !strncmp(start, mark, strlen(mark));
}

static int is_script(const char *path) {
    return starts_with(path, "#!/bin/sh") || starts_with(path, "#!/usr/bin/env bash");
}

static int needed_access(const char *path, int mode) {
    return mode == X_OK && (is_script(path) || starts_with(path, "MZ")) ? R_OK : mode;
}

int stat(const char *path, struct stat *info) { return REAL(stat)(ON_LINUX(path), info); }

int lstat(const char *path, struct stat *info) { return REAL(lstat)(ON_LINUX(path), info); }

int chdir(const char *path) { return REAL(chdir)(ON_LINUX(path)); }

int access(const char *path, int mode) {
    path = ON_LINUX(path);
    return REAL(access)(path, needed_access(path, mode));
}

int eaccess(const char *path, int mode) { return access(path, mode); }

int faccessat(int folder, const char *path, int mode, int flags) {
    path = ON_LINUX(path);
    return REAL(faccessat)(folder, path, needed_access(path, mode), flags);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = va_arg(rest, mode_t);
    va_end(rest);
    return REAL(open)(ON_LINUX(path), flags, mode);
}

int execve(const char *path, char *const arguments[], char *const env[]) {
    path = ON_LINUX(path);
    char *starter = NULL;
    if (is_script(path))
        starter = getenv("STAND_IN_SCRIPT");
    else if (starts_with(path, "MZ"))
        starter = getenv("STAND_IN_WINE");
    if (!starter)
        return REAL(execve)(path, arguments, env);
    int count = 0;
    while (arguments[count])
        count++;
    char *longer[count + 2];
    longer[0] = starter;
    longer[1] = (char *)path;
    memcpy(longer + 2, arguments + 1, count * sizeof *arguments);
    return REAL(execve)(starter, longer, env);
}
