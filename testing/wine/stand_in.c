/* git.exe, sh.exe and bash.exe: each hands its call to bridge.py, which runs the Linux program.
   A message is one letter, a length of four bytes, and that many bytes. */
#include <winsock2.h>
#include <windows.h>

enum { PORT = 7711, CHUNK = 65536, NOT_STARTED = 127 };
static SOCKET bridge;

static void send_message(char kind, const char *data, int size) {
    send(bridge, &kind, 1, 0);
    send(bridge, (char *)&size, sizeof size, 0);
    send(bridge, data, size, 0);
}

static void send_text(char kind, const wchar_t *text) {
    static char utf8[4 * CHUNK];
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, sizeof utf8, NULL, NULL);
    send_message(kind, utf8, size - 1);
}

static DWORD WINAPI send_input(void *unused) {
    static char data[CHUNK];
    DWORD size;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), data, sizeof data, &size, NULL) && size)
        send_message('i', data, size);
    send_message('z', "", 0);
    return 0;
}

static void receive(void *into, int size) {
    for (int done = 0, count; done < size; done += count)
        if ((count = recv(bridge, (char *)into + done, size - done, 0)) <= 0)
            ExitProcess(NOT_STARTED);
}

static void connect_to_bridge(void) {
    WSADATA unused;
    WSAStartup(MAKEWORD(2, 2), &unused);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(PORT)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    bridge = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(bridge, (struct sockaddr *)&address, sizeof address))
        ExitProcess(NOT_STARTED);
    int on = 1;
    setsockopt(bridge, IPPROTO_TCP, TCP_NODELAY, (char *)&on, sizeof on);
}

int wmain(int count, wchar_t **arguments) {
    static wchar_t path[CHUNK];
    static char data[CHUNK];
    connect_to_bridge();
    GetModuleFileNameW(NULL, path, CHUNK);
    send_text('a', path);
    for (int index = 1; index < count; index++)
        send_text('a', arguments[index]);
    GetCurrentDirectoryW(CHUNK, path);
    send_text('d', path);
    for (wchar_t *variable = GetEnvironmentStringsW(); *variable; variable += wcslen(variable) + 1)
        send_text('e', variable);
    send_message('g', "", 0);
    CreateThread(NULL, 0, send_input, NULL, 0, NULL);
    for (;;) {
        char kind;
        int size;
        DWORD written;
        receive(&kind, 1);
        receive(&size, sizeof size);
        receive(data, size);
        if (kind == 'x')
            ExitProcess((unsigned char)data[0]);
        HANDLE stream = GetStdHandle(kind == '1' ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
        WriteFile(stream, data, size, &written, NULL);
    }
}
