@echo off
rem Runs Polytron on Java 25. JAVA_OPTS adds JVM options, and overrides those in jvm.options.
setlocal DisableDelayedExpansion
set "APP=%~dp0.."
set "JAVA=java"
if defined JAVA_HOME set "JAVA=%JAVA_HOME%\bin\java"

set "MAJOR=0"
for /f "tokens=4 delims=.+- " %%v in ('call "%JAVA%" -fullversion 2^>^&1') do set "MAJOR=%%v"
set /a "MAJOR=%MAJOR:"=%" >nul 2>&1
if not %MAJOR% geq 25 (
  echo polytron: found no JDK 25. Install one from https://adoptium.net, or set JAVA_HOME 1>&2
  exit /b 1
)

rem A JVM refuses two collectors, so ours gives way to the user's.
set "SKIP=^$"
set JAVA_OPTS 2>nul | findstr /r /c:"-XX:+Use[A-Za-z0-9]*GC" >nul && set "SKIP=+Use.*GC"
set "FLAGS="
for /f "eol=# delims=" %%f in ('findstr /v /r /c:"%SKIP%" "%APP%\jvm.options"') do call set "FLAGS=%%FLAGS%% %%f"

"%JAVA%" %FLAGS% %JAVA_OPTS% -jar "%APP%\polytron.jar" %*
exit /b %ERRORLEVEL%
